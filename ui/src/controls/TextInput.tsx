interface Props {
  label: string;
  /** Empty text is null. */
  value: string | null;
  placeholder?: string;
  onChange: (value: string | null) => void;
}

export function TextInput({ label, value, placeholder, onChange }: Props) {
  return (
    <input
      type="text"
      aria-label={label}
      value={value ?? ""}
      placeholder={placeholder}
      spellCheck={false}
      autoComplete="off"
      onChange={(event) => onChange(event.target.value || null)}
    />
  );
}
