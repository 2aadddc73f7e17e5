// @ts-expect-error Node's types are not installed.
import { parentPort } from "node:worker_threads";
import { serve } from "./engine.js";

serve(parentPort);
