/** One row as a picker shows it. */
export interface Choice {
  id: string;
  title: string;
  subtitle: string | null;
  /** The caller may filter by it but not choose it, such as a role above their own. */
  unavailable: boolean;
  deleted: boolean;
}

export const MAX_CHOICES = 100;
