// covey.js, for other people's pages: it defines <covey-view> and exports the engine.
import "./element";

export { start } from "../engine/start";
