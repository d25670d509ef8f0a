// It comes first so that the base styles do, and components can override them.

import { followAddress } from "../lib/route";
import { mount } from "../ui/mount";
import { Dashboard } from "./Dashboard";
import { SignIn } from "./SignIn";
import { token } from "./session";

const App = () => (token.value ? <Dashboard key={token.value} /> : <SignIn />);

followAddress((secrets) => {
  token.value = secrets.get("token") ?? token.value;
});
mount(<App />);
