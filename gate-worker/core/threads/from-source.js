// Only the source runs this. On Node 20 a thread does not get its process's loader, so it registers one itself.
import { workerData } from "piscina";
import { register } from "tsx/esm/api";

register();

export default (await import(workerData)).default;
