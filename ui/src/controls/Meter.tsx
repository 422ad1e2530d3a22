/** A figure beside a bar that shows its share of the largest. */
export function Meter({ share, text }: { share: number; text: string }) {
  return (
    <span className="meter">
      <span>
        <i style={{ width: `${100 * share}%` }} />
      </span>
      {text}
    </span>
  );
}
