import { NoSuchPage } from "../components/shell/dead-ends.tsx";
import { PlainFrame } from "../components/shell/plain-frame.tsx";

export default function NotFound() {
  return (
    <PlainFrame>
      <NoSuchPage />
    </PlainFrame>
  );
}
