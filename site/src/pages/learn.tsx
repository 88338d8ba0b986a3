import { render } from "preact";
import "../styles/base.css";
import { Learn } from "../lessons/Learn";

render(<Learn />, document.body);
