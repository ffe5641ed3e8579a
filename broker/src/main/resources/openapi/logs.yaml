paths:
  /api/v1/sessions/{app}/logs:
    parameters:
      - $ref: "#/components/parameters/app"
      - $ref: "#/components/parameters/name"
      - $ref: "#/components/parameters/logTail"
      - $ref: "#/components/parameters/logContainer"
      - $ref: "#/components/parameters/logAfter"
      - $ref: "#/components/parameters/logFollow"
    get:
      operationId: getSessionLog
      summary: The end of what the caller's session has printed
      responses: {"200": {$ref: "#/components/responses/SessionLog"}}
  /api/v1/admin/sessions/{id}/logs:
    parameters:
      - {name: id, in: path, required: true, description: The session's id., schema: {type: string}, example: sample-3ca93ad87e}
      - $ref: "#/components/parameters/logTail"
      - $ref: "#/components/parameters/logContainer"
      - $ref: "#/components/parameters/logAfter"
      - $ref: "#/components/parameters/logFollow"
    get:
      operationId: getAnySessionLog
      summary: The end of what anybody's session has printed
      description: For admins. The reading is audited.
      responses: {"200": {$ref: "#/components/responses/SessionLog"}}
  /api/v1/admin/sessions/{id}/events:
    parameters:
      - {name: id, in: path, required: true, description: The session's id., schema: {type: string}, example: sample-3ca93ad87e}
    get:
      operationId: listSessionEvents
      summary: What has lately happened to a session, its pods and its home
      description: For admins.
      responses:
        "200":
          description: The latest 100, oldest first.
          content:
            application/json:
              schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/SessionEvent"}}}}
components:
  parameters:
    logTail: {name: tail, in: query, description: How many of the last lines., schema: {type: integer, minimum: 1, maximum: 5000, default: 200}}
    logContainer:
      name: container
      in: query
      description: One of the answer's containers. Without it, the one that failed or else the app's own.
      schema: {type: string}
    logAfter: {name: after, in: query, description: "An earlier answer's cursor, to get only the lines since.", schema: {type: string}}
    logFollow: {name: follow, in: query, description: Answers with server-sent events., schema: {type: boolean, default: false}}
  responses:
    SessionLog:
      description: >-
        The log. When it is followed, each event named log holds the new lines, and the last, named end, holds a reason
        and a detail. The reason is Ended when the run is over, and TimeLimit after 5 minutes or when the
        gateway shuts down.
      content:
        application/json: {schema: {$ref: "#/components/schemas/SessionLog"}}
        text/event-stream: {schema: {type: string}, x-data: {$ref: "#/components/schemas/SessionLog"}}
  schemas:
    SessionLog:
      type: object
      properties:
        source: {enum: [live, saved, none], description: "Of what runs now, of the last run, or of nothing."}
        container: {type: [string, "null"]}
        containers: {type: array, items: {type: string}}
        lines: {type: array, items: {type: string}, description: "Plain text, with the instance's secret masked. Markup is not escaped."}
        truncated: {type: boolean, description: Whether lines before these were left out.}
        cursor: {type: [string, "null"], description: "For after. The part before its hyphen changes with the container and the run."}
    SessionEvent:
      type: object
      properties:
        time: {type: string, format: date-time}
        warning: {type: boolean}
        reason: {type: string}
        message: {type: string}
        object: {type: string, description: "Session, or a kind and a name such as Pod/notes-3ca93ad87e."}
        count: {type: integer}
