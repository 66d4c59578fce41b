// Swagger UI, on a document that needs the token as every other route does.

import { BASE, get } from "./api.js";
import { problem } from "./dom.js";
import { authorization } from "./token.js";

const main = document.querySelector("main");

function withToken(request) {
  if (new URL(request.url, location.href).origin === location.origin) {
    request.headers = { ...authorization(), ...request.headers };
  }
  return request;
}

try {
  const described = JSON.stringify(await get("/openapi.json")).replaceAll("http://127.0.0.1:8000", BASE);
  SwaggerUIBundle({
    domNode: main,
    spec: { ...JSON.parse(described), servers: [{ url: BASE }] },
    requestInterceptor: withToken,
    deepLinking: true,
    defaultModelsExpandDepth: 0,
    tryItOutEnabled: true,
    // By default it sends the document's address to swagger.io.
    validatorUrl: null,
  });
} catch (error) {
  main.append(problem(error));
}
