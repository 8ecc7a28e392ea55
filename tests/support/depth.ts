/** `npm run test:thorough` sets it. It is for what would take `npm test` past its quarter of an hour. */
export const THOROUGH = process.env.THOROUGH === '1';
