// Behind a proxy, only the browser knows the server's address.

import { serverAddress } from "./site.js";

for (const node of document.querySelectorAll(".address")) node.textContent = serverAddress();
