"use client";

import { type FailureProps, PageFailure } from "../components/shell/page-failure.tsx";
import { PlainFrame } from "../components/shell/plain-frame.tsx";

export default function RootError(props: FailureProps) {
  return (
    <PlainFrame>
      <PageFailure {...props} />
    </PlainFrame>
  );
}
