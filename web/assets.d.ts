declare module '*.css';

declare module '*.woff' {
  const address: string;
  export default address;
}

declare module 'first-words:*' {
  const words: object;
  export default words;
}
