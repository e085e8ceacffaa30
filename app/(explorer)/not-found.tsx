export { NoSuchPage as default } from "../../components/shell/dead-ends.tsx";
