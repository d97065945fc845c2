import { serve } from "../../lib/text/errands";
import { draw } from "./draw";

serve(draw);
