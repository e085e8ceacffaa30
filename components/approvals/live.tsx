"use client";

import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import { Notice } from "../ui/notice.tsx";

const POLL_MS = 2000;

async function fetchPulse(request: number | undefined): Promise<string | undefined> {
  const url = request === undefined ? "/approvals/pulse" : `/approvals/pulse?request=${request}`;
  try {
    const response = await fetch(url, { cache: "no-store", redirect: "manual" });
    return response.ok ? await response.text() : undefined;
  } catch {
    return undefined;
  }
}

/** Draws the page again when its pulse changes. What has been typed into it stays. */
export function Live({ pulse, request }: { pulse: string; request?: number }) {
  const router = useRouter();
  const [isCutOff, setCutOff] = useState(false);
  useEffect(() => {
    let isMounted = true;
    let timer = setTimeout(poll, POLL_MS);
    async function poll() {
      const current = document.hidden ? pulse : await fetchPulse(request);
      if (!isMounted) return;
      setCutOff(current === undefined);
      if (current !== undefined && current !== pulse) router.refresh();
      timer = setTimeout(poll, POLL_MS);
    }
    return () => {
      isMounted = false;
      clearTimeout(timer);
    };
  }, [pulse, request, router]);
  if (!isCutOff) return null;
  return (
    <Notice tone="warning">
      This page is not being kept up to date: the server does not answer, or you are signed out.
    </Notice>
  );
}
