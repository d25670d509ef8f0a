import logo from "./logo.svg";

export const Logo = ({ size }: { size: number }) => <img src={logo} alt="Tillbox" width={size} height={size} />;
