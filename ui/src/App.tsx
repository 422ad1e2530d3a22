import { Provider as TooltipProvider } from "@radix-ui/react-tooltip";
import { RunScreen } from "./features/run/RunScreen";
import icon from "./icon.svg";
import { describeMachine } from "./logic/describe";
import { machine } from "./state/facts";

export function App() {
  return (
    <TooltipProvider delayDuration={250}>
      <header className="top">
        <img src={icon} alt="" width={20} height={20} />
        <h1>Chokepoint</h1>
        <span className="machine">{describeMachine(machine)}</span>
      </header>
      <RunScreen />
    </TooltipProvider>
  );
}
