paths:
  /api/v1/sessions:
    get:
      operationId: listSessions
      summary: The caller's sessions
      responses:
        "200":
          description: The sessions.
          content:
            application/json:
              schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Session"}}}}
  /api/v1/sessions/{app}:
    parameters:
      - $ref: "#/components/parameters/app"
      - $ref: "#/components/parameters/name"
      - name: wait
        in: query
        description: >-
          Holds the reply, for at most 5m, until the session is no longer Queued or Starting or, for DELETE, until it is
          Stopped. The reply is 200 even if the time ran out, so read its phase.
        schema: {type: string}
        example: 30s
    get:
      operationId: getSession
      summary: One session, which is Stopped if it was never launched
      responses: {"200": {$ref: "#/components/responses/Session"}}
    put:
      operationId: launchSession
      summary: Launches, wakes or retries a session
      description: Safe to repeat. Options are remembered, and those sent to a running session apply at its next start.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: []
              additionalProperties: false
              properties:
                nodeTier: {type: [string, "null"]}
                imageTag: {type: [string, "null"]}
                imageRepo: {type: [string, "null"]}
                params: {type: [object, "null"], additionalProperties: {type: [string, "null"]}}
      responses: {"200": {$ref: "#/components/responses/Session"}}
    delete:
      operationId: stopSession
      summary: Stops a session, keeping its home
      responses: {"200": {$ref: "#/components/responses/Session"}}
  /api/v1/sessions/{app}/events:
    parameters: [{$ref: "#/components/parameters/app"}, {$ref: "#/components/parameters/name"}]
    get:
      operationId: watchSession
      summary: The session now and after each change
      responses:
        "200":
          description: Server-sent events, each with a session as its data. The stream ends after 30 minutes.
          content:
            text/event-stream: {schema: {type: string}, x-data: {$ref: "#/components/schemas/Session"}}
  /api/v1/sessions/{app}/extend:
    parameters: [{$ref: "#/components/parameters/app"}, {$ref: "#/components/parameters/name"}]
    post:
      operationId: extendSession
      summary: Puts off sleep
      parameters:
        - {name: for, in: query, description: "Until this long from now. Default: one time-out more.", schema: {type: string}}
      responses: {"200": {$ref: "#/components/responses/Session"}}
  /api/v1/sessions/{app}/home:
    parameters: [{$ref: "#/components/parameters/app"}, {$ref: "#/components/parameters/name"}]
    delete:
      operationId: deleteHome
      summary: Deletes a session's files for good
      parameters:
        - {name: confirm, in: query, required: true, description: The home's uid., schema: {type: string}}
      responses: {"200": {$ref: "#/components/responses/Session"}}
  /api/v1/sessions/{app}/record:
    parameters: [{$ref: "#/components/parameters/app"}, {$ref: "#/components/parameters/name"}]
    delete:
      operationId: deleteSession
      summary: Deletes a session with its home
      parameters:
        - {name: confirm, in: query, required: true, description: The session's id., schema: {type: string}}
        - {name: home, in: query, description: "The home's uid, if the session has one.", schema: {type: string}}
      responses: {"200": {$ref: "#/components/responses/Session"}}
  /api/v1/sessions/{app}/turn:
    parameters: [{$ref: "#/components/parameters/app"}, {$ref: "#/components/parameters/name"}]
    get:
      operationId: getTurnCredentials
      summary: TURN credentials for a running session
      responses:
        "200":
          description: Settings that RTCPeerConnection takes.
          content: {application/json: {schema: {$ref: "#/components/schemas/IceSettings"}}}
components:
  responses:
    Session:
      description: The session.
      content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}
  schemas:
    Session:
      type: object
      properties:
        app: {type: string}
        name: {type: [string, "null"], description: Null for the usual session of the app.}
        id: {type: string}
        phase: {$ref: "#/components/schemas/Phase"}
        reason: {type: [string, "null"], description: "Why it is in this phase, in one word."}
        message: {type: [string, "null"]}
        url: {type: string, description: Where a browser finds it.}
        stopsAt: {type: [string, "null"], format: date-time, description: When it will sleep or stop.}
        stopReason: {type: [string, "null"]}
        stopsSoon: {type: boolean}
        extendableUntil: {type: [string, "null"], format: date-time}
        home:
          type: [object, "null"]
          properties:
            uid: {type: string, description: What a request to delete it must name.}
            size: {type: [string, "null"]}
            reason: {type: [string, "null"]}
            message: {type: [string, "null"]}
        queuePosition: {type: [integer, "null"], description: While Queued. 1 is next.}
        revision: {type: [string, "null"]}
        newRevision: {type: [string, "null"], description: "What the next start takes, if the session runs another."}
        nodeTier: {type: [string, "null"], description: "The tier in use or, when nothing runs, the one chosen."}
        imageTag: {type: [string, "null"]}
        params: {type: object, additionalProperties: {type: string}}
    IceSettings:
      type: object
      properties:
        lifetimeDuration: {type: string}
        blockStatus: {type: string}
        iceTransportPolicy: {type: string}
        iceServers:
          type: array
          items:
            type: object
            required: [urls]
            properties:
              urls: {type: array, items: {type: string}}
              username: {type: string}
              credential: {type: string}
