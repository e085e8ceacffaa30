export function RuleText({ rules }: { rules: readonly { readonly line: number; readonly text: string }[] }) {
  return (
    <ul className="flex flex-col gap-1">
      {rules.map(({ line, text }) => (
        <li key={line} className="flex flex-wrap items-baseline gap-x-2">
          <code className="wrap-anywhere rounded bg-sunken px-1.5 py-0.5">{text}</code>
          <span className="whitespace-nowrap text-muted text-xs">line {line}</span>
        </li>
      ))}
    </ul>
  );
}
