import { serve } from "./errands";
import { runsOf } from "./grammars";

serve(([code, language]: [string, string]) => runsOf(code, language));
