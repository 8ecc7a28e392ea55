import { Alert } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { IconAlertCircle, IconCircleCheck } from '@tabler/icons-react';
import { useEffect, useRef, useState } from 'react';
import { CallError } from '../api/client.ts';
import { problemOf } from '../api/trouble.ts';

/** A failure as messages beside the fields that `values` has, or else as one `problem`. */
export function placeErrors(error: unknown, values: object) {
  const own = error instanceof CallError ? error.errors.filter(({ field }) => field in values) : [];
  return {
    beside: Object.fromEntries(own.map(({ field, message }) => [field, message])),
    problem: own.length === 0 ? problemOf(error) : undefined,
  };
}

/**
 * Sends a form once at a time. The appliance's errors go beside their fields, anything else becomes
 * `problem`, and what was typed stays.
 */
export function useSubmit<Values extends Record<string, unknown>>(
  form: UseFormReturnType<Values>,
  send: (values: Values) => Promise<unknown>,
) {
  const [pending, setPending] = useState(false);
  const [problem, setProblem] = useState<string>();
  // State alone would let a double click through before the next render.
  const sending = useRef(false);
  const focusFirst = (errors: object) => form.getInputNode(Object.keys(errors)[0] ?? '')?.focus();

  const onSubmit = form.onSubmit(async (values) => {
    if (sending.current) return;
    sending.current = true;
    setPending(true);
    setProblem(undefined);
    try {
      await send(values);
    } catch (error) {
      const placed = placeErrors(error, values);
      form.setErrors(placed.beside);
      focusFirst(placed.beside);
      setProblem(placed.problem);
    } finally {
      sending.current = false;
      setPending(false);
    }
  }, focusFirst);
  return { onSubmit, pending, problem };
}

const VERDICT_COLOURS = { good: 'green', warning: 'yellow', bad: 'red' };

/** What came of something that the user asked for. */
export function Verdict({
  tone,
  children,
}: {
  tone: keyof typeof VERDICT_COLOURS;
  children: string;
}) {
  const alert = useRef<HTMLDivElement>(null);
  // A busy button is disabled, which drops the focus, and Tab would then leave the dialog.
  useEffect(() => {
    if (children && document.activeElement === document.body)
      alert.current?.focus({ preventScroll: true });
  }, [children]);
  const Icon = tone === 'good' ? IconCircleCheck : IconAlertCircle;
  return (
    <Alert
      ref={alert}
      tabIndex={-1}
      color={VERDICT_COLOURS[tone]}
      icon={<Icon size={18} />}
      py="xs"
    >
      {children}
    </Alert>
  );
}

export function FormProblem({ problem }: { problem: string | undefined }) {
  return problem ? <Verdict tone="bad">{problem}</Verdict> : null;
}
