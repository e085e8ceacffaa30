"use client";

import { Button } from "../ui/button.tsx";
import { Printer } from "../ui/icons.tsx";

export function PrintButton() {
  return (
    <Button variant="primary" onClick={() => window.print()}>
      <Printer /> Print
    </Button>
  );
}
