import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { generate, parser } from 'mqtt-packet';
import { expect, test } from 'vitest';
import { MAX_MESSAGE_BYTES } from '../../drivers/lock/messages.ts';
import { PacketGate } from '../../drivers/lock/packet-gate.ts';

test('however the bytes are split, every packet comes out in order, and only overlong ones are cut', async () => {
  const sizes = fc.array(
    fc.constantFrom(0, 1, 120, 127, 128, 16_384, 16_385, 81_910, 81_925, 300_000),
    { minLength: 1, maxLength: 40 },
  );
  const chunkSizes = fc.array(fc.constantFrom(1, 2, 3, 1000, 65_536), { maxLength: 20 });

  const property = fc.asyncProperty(sizes, chunkSizes, async (payloadSizes, cuts) => {
    const sent = payloadSizes.map((size, index) => ({
      cmd: 'publish',
      topic: 't',
      qos: 1,
      messageId: index + 1,
      payload: Buffer.alloc(size, index),
    }));
    const bytes = Buffer.concat(sent.map((packet) => generate(packet)));
    const socket = new PassThrough();
    const gate = new PacketGate(socket);
    const pattern = [...cuts, 20_000];
    for (let offset = 0, turn = 0; offset < bytes.length; turn++) {
      const size = pattern[turn % pattern.length];
      socket.write(bytes.subarray(offset, offset + size));
      offset += size;
    }
    socket.end();

    const received = [];
    const packets = parser().on('packet', (packet) => received.push(packet));
    for await (const slice of gate) packets.parse(slice);
    expect(received.map(({ messageId }) => messageId)).toEqual(
      sent.map(({ messageId }) => messageId),
    );
    for (const [index, { payload }] of received.entries()) {
      const original = sent[index].payload;
      expect(payload.equals(original.subarray(0, payload.length))).toBe(true);
      expect(payload.length).toBeGreaterThanOrEqual(
        Math.min(original.length, MAX_MESSAGE_BYTES + 1),
      );
      expect(payload.length).toBeLessThan(100_000);
    }
  });
  await fc.assert(property, { seed: 1865, numRuns: 100 });
});
