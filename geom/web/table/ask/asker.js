// Asks the server about the table as it is now, under the rules that are chosen.
import { call } from "../shell/api.js";
import { floorShown, state } from "../shell/state.js";
import { asking, placeOf, supposed } from "./question.js";

/** @import { Asker, Question } from "./types.js" */

/** @returns {(signal?: AbortSignal) => Asker} */
export function askerNow() {
  const { sceneId: scene, game, options } = state,
    { is3d } = asking,
    floor = floorShown();
  const usualParts = ["answer", "plan", ...(is3d ? ["3d"] : [])];
  const place = placeOf(supposed());
  /** @param {Question} question */
  const whole = (question) => ({ game: game || undefined, options, place, ...question });
  return (signal) => ({
    whole,
    async marks(asked, { parts = usualParts, also = [], ...more } = {}) {
      const [question, questions] = [whole(asked), also.length ? also.map(whole) : undefined];
      const body = { scene, question, parts, floor, questions, smooth: true, ...more };
      return { question, answers: [], ...(await call("POST", "/marks", body, { signal })) };
    },
    async answers(...questions) {
      const body = { scene, questions: questions.map(whole) };
      return questions.length ? (await call("POST", "/ask", body, { signal })).answers : [];
    },
    async all(...questions) {
      const answers = await this.answers(...questions);
      for (const { error } of answers) if (error) throw new Error(error.problem ?? error.message);
      return answers;
    },
    shading: (body) =>
      call(
        "POST",
        "/shading",
        { scene, game: game || undefined, options, floor, ...body },
        { signal },
      ),
    survey: (trooper) =>
      call("POST", "/survey", { scene, game: game || undefined, ...trooper }, { signal }),
  });
}
