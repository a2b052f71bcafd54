import { byId, request } from "./site.js";

byId("entry").onsubmit = async (event) => {
  event.preventDefault();
  const reply = await request("/registration", new FormData(event.target));
  byId("problem").textContent = reply.player_key ? "" : (reply.problem ?? reply.message);
  if (reply.player_key) {
    byId("key").textContent = reply.player_key;
    byId("done").hidden = false;
    byId("entry").hidden = true;
  }
};
