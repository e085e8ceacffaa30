"use client";

import NextLink, { useLinkStatus } from "next/link";
import type { ComponentProps } from "react";
import { createPortal } from "react-dom";
import { useInZone } from "../time/time-zone.tsx";

/** The loading state of a page: the old one stays readable under a moving bar. */
export function ProgressBar() {
  const bar = (
    <div role="progressbar" aria-label="Loading" className="fixed top-0 left-0 z-50 h-0.5 animate-progress bg-accent" />
  );
  return createPortal(bar, document.body);
}

function WhilePending() {
  return useLinkStatus().pending ? <ProgressBar /> : null;
}

/** Never prefetched: every page is made for the moment and the viewer that ask for it. */
export function Link({
  children,
  className = "link",
  href,
  ...props
}: ComponentProps<typeof NextLink> & { href: string }) {
  const inZone = useInZone();
  return (
    <NextLink prefetch={false} className={className} href={inZone(href)} {...props}>
      {children}
      <WhilePending />
    </NextLink>
  );
}
