export { NotYourRole as default } from "../../components/shell/dead-ends.tsx";
