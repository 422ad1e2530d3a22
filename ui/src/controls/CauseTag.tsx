import type { Cause } from "../backend/types";
import { catalog } from "../state/facts";

export function CauseTag({ cause }: { cause: Cause }) {
  const name = catalog.causes.find((each) => each.cause === cause);
  return (
    <span className="tag" data-bound={name?.bound}>
      {name?.label}
    </span>
  );
}
