export const HITS_PER_RESOURCE = 5;

/** What the global search found in one resource. */
export interface SearchGroup {
  resource: string;
  total: number;
  items: { id: string; title: string; subtitle: string | null }[];
}
