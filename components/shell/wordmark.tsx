export function Wordmark() {
  return (
    <span className="flex items-center gap-2 font-semibold text-[15px] tracking-tight">
      <svg viewBox="0 0 24 24" className="size-6" aria-hidden="true">
        <rect width="24" height="24" rx="6" className="fill-accent" />
        <path d="M6.5 7.5h11M6.5 12h7M6.5 16.5h3" strokeWidth="2" strokeLinecap="round" className="stroke-on-accent" />
        <circle cx="16" cy="16" r="2" className="fill-on-accent" />
      </svg>
      Flowledger
    </span>
  );
}
