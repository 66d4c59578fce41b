// Swagger UI, on a document that needs the token as every other route does.

import { BASE, get } from "./api.js";
import { useAnswer } from "./hooks.js";
import { html, render } from "./html.js";
import { Problem } from "./parts/answers.js";
import { authorization, TokenGate } from "./token.js";

function withToken(request) {
  if (new URL(request.url, location.href).origin === location.origin) {
    request.headers = { ...authorization(), ...request.headers };
  }
  return request;
}

async function showReference() {
  const described = JSON.stringify(await get("/openapi.json")).replaceAll("http://127.0.0.1:8000", BASE);
  SwaggerUIBundle({
    domNode: document.querySelector("main"),
    spec: { ...JSON.parse(described), servers: [{ url: BASE }] },
    requestInterceptor: withToken,
    deepLinking: true,
    defaultModelsExpandDepth: 0,
    tryItOutEnabled: true,
    // By default it sends the document's address to swagger.io.
    validatorUrl: null,
  });
}

const Status = () => html`
  <${TokenGate}><${Problem} error=${useAnswer(true, showReference).error} /><//>
`;

render(
  html`
    <${Status} />
  `,
  document.getElementById("status"),
);
