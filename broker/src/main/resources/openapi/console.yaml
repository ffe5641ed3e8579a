paths:
  /api/v1/admin/sessions:
    get:
      operationId: listAllSessions
      summary: For admins, everybody's sessions
      description: A parameter that is not listed here is refused, so that a misspelt filter does not select every session.
      parameters:
        - {name: q, in: query, description: "Words to find in the user, id, name, node or reason.", schema: {type: string}}
        - {name: phase, in: query, description: "One phase, or several with commas between.", schema: {type: string}}
        - {name: app, in: query, description: The app's name., schema: {type: string}}
        - {name: tier, in: query, description: The tier's name., schema: {type: string}}
        - {name: nodeLabel, in: query, description: The tier's node label., schema: {type: string}}
        - {name: user, in: query, description: The owner's whole address., schema: {type: string}}
        - name: sort
          in: query
          description: One of phase, user, app, id, since and activeAt. A minus before it reverses the order.
          schema: {type: string, default: phase}
        - $ref: "#/components/parameters/page"
        - name: pageSize
          in: query
          description: The most items in a reply.
          schema: {type: integer, minimum: 1, maximum: 10000, default: 50}
      responses:
        "200":
          description: One page of the sessions, and how many match in all.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/AdminSession"}}
                  total: {type: integer}
                  page: {type: integer}
                  pageSize: {type: integer}
  /api/v1/admin/sessions/stop:
    post:
      operationId: stopSessions
      summary: For admins, stops many sessions, keeping their homes
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {ids: {type: array, items: {type: string}, minItems: 1, maxItems: 500}}
      responses:
        "200":
          description: What became of each, in the order given. It is safe to send those that failed again.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        id: {type: string}
                        outcome: {type: string, enum: [stopped, unchanged, notFound, failed]}
                        detail: {type: [string, "null"]}
  /api/v1/admin/sessions/{id}:
    parameters:
      - {name: id, in: path, required: true, description: The session's id., schema: {type: string}, example: sample-3ca93ad87e}
    get:
      operationId: getAnySession
      summary: For admins, anybody's session
      responses: {"200": {$ref: "#/components/responses/AdminSession"}}
    delete:
      operationId: stopAnySession
      summary: For admins, stops anybody's session, keeping its home
      responses: {"200": {$ref: "#/components/responses/AdminSession"}}
  /api/v1/admin/apps:
    get:
      operationId: listAllApps
      summary: For admins, every app with its health
      responses:
        "200":
          description: The apps, whoever may launch them.
          content:
            application/json:
              schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/AdminApp"}}}}
  /api/v1/admin/apps/{app}:
    parameters: [{$ref: "#/components/parameters/app"}]
    get:
      operationId: getAnyApp
      summary: For admins, one app with its health
      responses:
        "200": {description: The app., content: {application/json: {schema: {$ref: "#/components/schemas/AdminApp"}}}}
  /api/v1/admin/apps/{app}/revisions:
    parameters: [{$ref: "#/components/parameters/app"}]
    get:
      operationId: listRevisions
      summary: For admins, an app's revisions
      responses:
        "200":
          description: The latest first.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        id: {type: string}
                        number: {type: integer}
                        createdAt: {type: string, format: date-time}
                        current: {type: boolean}
                        image: {type: [string, "null"]}
                        changed: {type: array, items: {type: string}, description: The fields that differ from the one before.}
                        sessions: {type: integer, description: How many run it now.}
  /api/v1/admin/tiers:
    get:
      operationId: listTierUse
      summary: For admins, how full each tier is
      responses:
        "200":
          description: Sessions are counted as the limits count them.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    description: Each app's tiers.
                    items:
                      type: object
                      properties:
                        app: {type: string}
                        name: {type: string}
                        nodeLabel: {type: [string, "null"]}
                        specs: {type: array, items: {type: string}, description: "Its CPU, memory and GPUs, in words."}
                        costPerHour: {type: [number, "null"], description: The price of one session.}
                        authorizedGroups: {type: [array, "null"], items: {type: string}}
                        removed: {type: boolean, description: "The app no longer has it, but sessions still run on it."}
                        load: {$ref: "#/components/schemas/Load"}
                  nodeLabels:
                    type: array
                    description: The kinds of node, across all apps.
                    items:
                      type: object
                      properties:
                        nodeLabel: {type: string}
                        apps: {type: array, items: {type: string}}
                        load: {$ref: "#/components/schemas/Load"}
                  total: {$ref: "#/components/schemas/Load"}
components:
  parameters:
    page:
      name: page
      in: query
      description: Counts from 1. A page past the end is empty.
      schema: {type: integer, minimum: 1, default: 1}
  responses:
    AdminSession:
      description: The session.
      content: {application/json: {schema: {$ref: "#/components/schemas/AdminSession"}}}
  schemas:
    AdminSession:
      type: object
      properties:
        id: {type: string}
        app: {type: string}
        name: {type: [string, "null"]}
        user: {type: string}
        phase: {$ref: "#/components/schemas/Phase"}
        reason: {type: [string, "null"]}
        message: {type: [string, "null"], description: Its first line. What the app printed is in its log.}
        since: {type: [string, "null"], format: date-time, description: When the phase began.}
        activeAt: {type: [string, "null"], format: date-time, description: The last use that was noted.}
        stopsAt: {type: [string, "null"], format: date-time}
        stopReason: {type: [string, "null"]}
        queuePosition: {type: [integer, "null"]}
        nodeTier: {type: [string, "null"]}
        nodeLabel: {type: [string, "null"]}
        instance: {type: [string, "null"], description: The name of its pod or process.}
        node: {type: [string, "null"]}
        revision: {type: [string, "null"]}
        newRevision: {type: [string, "null"]}
        stoppable: {type: boolean, description: Whether a stop would change anything.}
    AdminApp:
      type: object
      properties:
        name: {type: string}
        displayName: {type: string}
        description: {type: [string, "null"]}
        health: {type: string, enum: [Ready, Degraded, Not ready, Invalid, Disabled, Pending]}
        reason: {type: [string, "null"], description: Why it is not Ready.}
        message: {type: [string, "null"]}
        conditions:
          type: array
          items:
            type: object
            properties:
              type: {type: string}
              holds: {type: boolean}
              reason: {type: [string, "null"]}
              message: {type: [string, "null"]}
              since: {type: [string, "null"], format: date-time}
        image: {type: [string, "null"]}
        revision: {type: string}
        listings:
          type: array
          description: The repositories whose tags are listed.
          items:
            type: object
            properties:
              repository: {type: string}
              tags: {type: integer, description: How many are known.}
              message: {type: [string, "null"], description: Why those are not all.}
        domains: {type: array, items: {type: string}}
        warmPool:
          type: [object, "null"]
          properties:
            size: {type: integer}
            ready: {type: integer}
            outdated: {type: integer}
            reason: {type: [string, "null"]}
            message: {type: [string, "null"]}
        inUse: {type: integer, description: The sessions that count against maxSessions.}
        maxSessions: {type: [integer, "null"]}
        sessions:
          type: object
          description: How many are in each phase.
          properties:
            running: {type: integer}
            starting: {type: integer}
            queued: {type: integer}
            sleeping: {type: integer}
            failed: {type: integer}
            stopping: {type: integer}
            stopped: {type: integer}
            total: {type: integer}
    Load:
      type: object
      properties:
        inUse: {type: integer}
        limit: {type: [integer, "null"]}
        queued: {type: integer}
        costPerHour: {type: number, description: "Of the sessions in use, at today's prices."}
