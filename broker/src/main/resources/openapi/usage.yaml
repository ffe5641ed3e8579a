paths:
  /api/v1/admin/usage:
    get:
      operationId: getUsage
      summary: Hours and cost, by day and by app, user or tier
      parameters:
        - $ref: "#/components/parameters/usageFrom"
        - $ref: "#/components/parameters/usageTo"
        - $ref: "#/components/parameters/usageUser"
        - $ref: "#/components/parameters/usageApp"
        - $ref: "#/components/parameters/usageTier"
        - {name: by, in: query, description: What the items are., schema: {type: string, enum: [app, user, tier], default: app}}
        - {name: page, in: query, schema: {type: integer, minimum: 1, default: 1}}
        - {name: pageSize, in: query, schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}}
      responses:
        "200":
          description: The sums, with what still runs counted up to now.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Usage"}
  /api/v1/admin/usage.csv:
    get:
      operationId: exportUsage
      summary: One row for each day, user, app and tier
      parameters:
        - $ref: "#/components/parameters/usageFrom"
        - $ref: "#/components/parameters/usageTo"
        - $ref: "#/components/parameters/usageUser"
        - $ref: "#/components/parameters/usageApp"
        - $ref: "#/components/parameters/usageTier"
      responses:
        "200":
          description: The columns are day, user, app, tier, hours, cost, hours_asleep and saved.
          content:
            text/csv:
              schema: {type: string}
  /api/v1/budgets:
    get:
      operationId: listOwnBudgets
      summary: The monthly budgets that bind the caller
      responses:
        "200": {$ref: "#/components/responses/Budgets"}
  /api/v1/admin/budgets:
    get:
      operationId: listBudgets
      summary: The shared budgets, and those of users who have spent or are named, the most used first
      responses:
        "200": {$ref: "#/components/responses/Budgets"}
components:
  parameters:
    usageFrom: {name: from, in: query, description: "The first day (UTC). By default, 29 days before the last.", schema: {type: string, format: date}}
    usageTo: {name: to, in: query, description: "The last day (UTC). By default, today.", schema: {type: string, format: date}}
    usageUser: {name: user, in: query, description: Only this user's., schema: {type: string}}
    usageApp: {name: app, in: query, description: Only this app's., schema: {type: string}}
    usageTier: {name: tier, in: query, description: Only on tiers of this name., schema: {type: string}}
  responses:
    Budgets:
      description: How they stand this month.
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Budget"}}}}
  schemas:
    Usage:
      type: object
      properties:
        from: {type: string, format: date}
        to: {type: string, format: date}
        by: {type: string, enum: [app, user, tier]}
        sum:
          type: object
          properties:
            hours: {type: number}
            cost: {type: number}
            hoursAsleep: {type: number}
            saved: {type: number, description: What the hours asleep would have cost.}
        days:
          type: array
          items:
            type: object
            properties:
              day: {type: string, format: date}
              hours: {type: number}
              cost: {type: number}
              hoursAsleep: {type: number}
              saved: {type: number}
        items:
          type: array
          description: The most costly first.
          items:
            type: object
            properties:
              name: {type: string, description: "Empty for no tier, and for users whom a full record has summed up."}
              hours: {type: number}
              cost: {type: number}
              hoursAsleep: {type: number}
              saved: {type: number}
        total: {type: integer, description: How many items there are on all pages.}
        page: {type: integer}
        pageSize: {type: integer}
        faults: {type: array, items: {type: string}, description: "Records that cannot be read, and that the sums leave out."}
    Budget:
      type: object
      properties:
        user: {type: [string, "null"], description: Null for a shared budget.}
        group: {type: [string, "null"], description: "Who shares it. With no user either, everyone does."}
        limit: {type: number}
        spent: {type: number}
        costPerHour: {type: number, description: How fast it is being spent now.}
        exhausted: {type: boolean}
        renewsOn: {type: string, format: date}
