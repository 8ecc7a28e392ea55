import { useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { api } from '../api/index.ts';

/** The address of a picture that needs the token. `version` is null when there is no picture. */
export function usePicture(path: string, version: string | null): string | undefined {
  const { data } = useQuery({
    queryKey: ['pictures', path, version],
    queryFn: ({ signal }) => api.file(path, { signal, inline: true }),
    enabled: version !== null,
    staleTime: Infinity,
  });
  return useObjectUrl(data);
}

export function useObjectUrl(data: Blob | null | undefined): string | undefined {
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    const created = data ? URL.createObjectURL(data) : undefined;
    setAddress(created);
    return () => void (created && URL.revokeObjectURL(created));
  }, [data]);
  return address;
}
