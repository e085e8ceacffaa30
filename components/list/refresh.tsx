"use client";

import { useRouter } from "next/navigation";
import { useEffect, useTransition } from "react";

const PAUSE_MS = 2000;

/** Draws the page again and again while it is mounted and in sight. The pause starts when the last answer is in. */
export function KeepFresh() {
  const router = useRouter();
  const [isRefreshing, startTransition] = useTransition();
  useEffect(() => {
    if (isRefreshing) return;
    const timer = setInterval(() => document.hidden || startTransition(router.refresh), PAUSE_MS);
    return () => clearInterval(timer);
  }, [isRefreshing, router]);
  return null;
}
