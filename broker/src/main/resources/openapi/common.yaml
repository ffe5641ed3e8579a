# The files of this folder are merged into /api/v1/openapi.json. See OpenApi.java for what is filled in.
openapi: 3.1.0
info:
  title: Pod Broker
  version: v1
  description: >-
    Launches and manages sessions. Fields and routes may be added within v1, so ignore those that you do not know.
    Times are RFC 3339, and durations are written as 90s, 1h30m or 7d.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers: [{url: /}]
security: [{bearer: []}]
paths:
  /api/v1/openapi.json:
    get:
      operationId: getOpenApi
      summary: This document
      responses:
        "200": {description: The document., content: {application/json: {schema: {type: object}}}}
components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: A personal token, the sign-in provider's JWT or, under --auth token, the token of the sign-in link.
  parameters:
    app: {name: app, in: path, required: true, description: The app's name., schema: {type: string}, example: sample}
    name:
      name: name
      in: query
      description: Picks a named session, which has a home of its own. It needs host routing.
      schema: {type: string}
  responses:
    Problem:
      description: A refusal or an error.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
  schemas:
    Problem:
      description: A problem document of RFC 9457.
      type: object
      required: [type, title, status, reason, detail]
      additionalProperties: true
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        reason: {type: string, description: One word for programs.}
        detail: {type: string, description: A sentence for people.}
        field: {type: string, description: The option at fault.}
    Phase: {type: string, enum: [Stopped, Queued, Starting, Running, Sleeping, Stopping, Failed]}
