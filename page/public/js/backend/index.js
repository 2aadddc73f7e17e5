// The backend of this copy of the page. The static build marks its index.html, and nothing else differs.

/** @import {Backend} from "../types.js" */
import { server } from "./server.js";

export const isStatic = document.documentElement.dataset.backend === "device";

/** @type {Backend} */
export const backend = isStatic ? (await import("./device.js")).device : server;
