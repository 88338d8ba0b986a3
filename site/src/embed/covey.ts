export { start } from "../engine/start";
