import clsx from "clsx";
import type { ComponentProps } from "react";
import { Link } from "./link.tsx";

const VARIANTS = {
  primary: "border-transparent bg-accent text-on-accent hover:opacity-90",
  secondary: "border-line-strong bg-surface hover:bg-sunken",
  danger: "border-danger/50 bg-surface text-danger hover:bg-danger-soft",
  quiet: "border-transparent text-muted hover:bg-sunken hover:text-ink",
};

const SIZES = { small: "h-7 px-2 text-xs", medium: "h-9 px-3 text-sm lg:h-8", large: "h-11 px-5 text-sm" };

export interface ButtonLook {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string | undefined;
}

/** For what must look like a button and cannot be one, such as a download. */
export function buttonClass({ variant = "secondary", size = "medium", className }: ButtonLook = {}): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md border font-medium",
    "disabled:cursor-not-allowed disabled:opacity-50 print:hidden [&_svg]:size-4 [&_svg]:shrink-0",
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

export function Button({ variant, size, className, ...props }: ComponentProps<"button"> & ButtonLook) {
  return <button type="button" className={buttonClass({ variant, size, className })} {...props} />;
}

export function ButtonLink({ variant, size, className, ...props }: ComponentProps<typeof Link> & ButtonLook) {
  return <Link className={buttonClass({ variant, size, className })} {...props} />;
}
