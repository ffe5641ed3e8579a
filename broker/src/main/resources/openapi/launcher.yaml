paths:
  /api/v1/sessions/{app}/restart:
    parameters:
      - $ref: "#/components/parameters/app"
      - $ref: "#/components/parameters/name"
      - name: wait
        in: query
        description: Holds the reply, for at most 5m, until the new run is no longer Queued or Starting.
        schema: {type: string}
        example: 30s
    post:
      operationId: restartSession
      summary: Replaces what runs with a new run, keeping the home
      description: A session that does not run is launched. If the restart is refused, what runs is left alone.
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
