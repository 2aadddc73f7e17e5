import { serve } from "./engine.js";

serve(/** @type {any} */ (self));
