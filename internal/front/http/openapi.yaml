openapi: 3.0.3
info:
  title: neuroflake
  version: "1"
  description: Predicts which tests are flaky, and why, in Java, Kotlin, Python, Go, JavaScript and TypeScript. Answers may gain fields; none is removed or changes its meaning.
paths:
  /v1/scan:
    post:
      operationId: scan
      summary: Rank the tests in a batch of files or bare methods
      description: The files of a request are analysed together, as one project. The answer is that of `neuroflake scan --format json`.
      security: [{}, {bearer: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Request"}
            example:
              methods: ["@Test void waits() throws Exception { Thread.sleep(100); assertTrue(job.isDone()); }"]
      responses:
        "200":
          description: The findings and every test, riskiest first. A file that cannot be analysed is listed in `skipped`.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Scan"}
        "400": {$ref: "#/components/responses/Refusal"}
        "401": {$ref: "#/components/responses/Refusal"}
        "408": {$ref: "#/components/responses/Refusal"}
        "413": {$ref: "#/components/responses/Refusal"}
        "415": {$ref: "#/components/responses/Refusal"}
        "429": {$ref: "#/components/responses/Busy"}
        "500": {$ref: "#/components/responses/Refusal"}
        "503": {$ref: "#/components/responses/Busy"}
  /v1/reports:
    post:
      operationId: uploadReport
      tags: [history]
      summary: Record one test report, as `neuroflake ingest` does
      security: [{bearer: []}]
      parameters:
        - {name: commit, in: query, required: true, schema: {type: string}, description: "The commit that was tested."}
        - {name: branch, in: query, schema: {type: string}, description: "Its branch."}
        - {name: run, in: query, schema: {type: string}, description: "The id of the CI run. A report counts once for each commit, run and environment."}
        - {name: run_url, in: query, schema: {type: string}, description: "The page of the CI run."}
        - {name: environment, in: query, schema: {type: string}, description: "The entry of the build matrix."}
        - {name: module, in: query, schema: {type: string}, description: "The folder of the tests' module."}
        - {name: time, in: query, schema: {type: string, format: date-time}, description: "The commit's time. The default is now."}
      requestBody:
        required: true
        description: JUnit XML, TestNG XML or the output of `go test -json`, told apart by content.
        content: {application/octet-stream: {}}
      responses:
        "200":
          description: The document of `neuroflake ingest --format json`.
          content:
            application/json:
              schema:
                type: object
                required: [schema, recorded, duplicates, tests, passed, failed, errored, skipped, flaky, commit, branch, run, problems, rejected]
                properties:
                  schema: {type: integer}
                  recorded: {type: integer}
                  duplicates: {type: integer}
                  tests: {type: integer}
                  passed: {type: integer}
                  failed: {type: integer}
                  errored: {type: integer}
                  skipped: {type: integer}
                  flaky: {type: integer}
                  commit: {type: string}
                  branch: {type: string}
                  run: {type: string}
                  problems: {type: array, items: {type: object}}
                  rejected: {type: array, items: {type: string}}
        "400": {$ref: "#/components/responses/Refusal"}
        "401": {$ref: "#/components/responses/Refusal"}
        "403": {$ref: "#/components/responses/Refusal"}
        "404": {$ref: "#/components/responses/Refusal"}
        "408": {$ref: "#/components/responses/Refusal"}
        "413": {$ref: "#/components/responses/Refusal"}
        "415": {$ref: "#/components/responses/Refusal"}
        "429": {$ref: "#/components/responses/Busy"}
        "500": {$ref: "#/components/responses/Refusal"}
        "503": {$ref: "#/components/responses/Busy"}
  /v1/history/results:
    post:
      operationId: uploadResults
      tags: [history]
      summary: Record all results of a job, or none. This is what `--history https://...` sends
      security: [{bearer: []}]
      requestBody:
        required: true
        description: A bundle, as in the files of a spool.
        content: {application/gzip: {}}
      responses:
        "200":
          description: How many reports were new.
          content:
            application/json:
              schema:
                type: object
                required: [schema, recorded, duplicates]
                properties:
                  schema: {type: integer}
                  recorded: {type: integer}
                  duplicates: {type: integer}
        "400": {$ref: "#/components/responses/Refusal"}
        "401": {$ref: "#/components/responses/Refusal"}
        "403": {$ref: "#/components/responses/Refusal"}
        "404": {$ref: "#/components/responses/Refusal"}
        "408": {$ref: "#/components/responses/Refusal"}
        "413": {$ref: "#/components/responses/Refusal"}
        "415": {$ref: "#/components/responses/Refusal"}
        "429": {$ref: "#/components/responses/Busy"}
        "500": {$ref: "#/components/responses/Refusal"}
        "503": {$ref: "#/components/responses/Busy"}
  /v1/history/query:
    post:
      operationId: queryHistory
      tags: [history]
      summary: What a job needs to know of earlier results. This is what `--history https://...` asks
      security: [{bearer: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                ids: {type: array, items: {type: string}, description: Asks for these tests' records.}
                branch: {type: string}
                environment: {type: string}
                since: {type: string, format: date-time}
                brief: {type: boolean, description: Lets revisions without a failure be joined.}
                names: {type: boolean, description: Asks for the key of every test.}
                latest: {type: boolean, description: Asks for the newest revision with a runner's report.}
                job: {type: string, description: Asks for that job's recent builds on `branch` and on the main one.}
      responses:
        "200":
          description: What was asked for, where there is any. The tallies and verdicts of a record name their revision by its position, in `on`.
          content:
            application/json:
              schema:
                type: object
                required: [schema]
                properties:
                  schema: {type: integer}
                  revisions: {type: array, items: {type: object, nullable: true}}
                  records: {type: array, items: {type: object}}
                  names: {type: array, items: {type: object}}
                  latest: {type: object}
                  builds: {type: array, items: {type: object}}
        "400": {$ref: "#/components/responses/Refusal"}
        "401": {$ref: "#/components/responses/Refusal"}
        "403": {$ref: "#/components/responses/Refusal"}
        "404": {$ref: "#/components/responses/Refusal"}
        "408": {$ref: "#/components/responses/Refusal"}
        "413": {$ref: "#/components/responses/Refusal"}
        "415": {$ref: "#/components/responses/Refusal"}
        "429": {$ref: "#/components/responses/Busy"}
        "500": {$ref: "#/components/responses/Refusal"}
        "503": {$ref: "#/components/responses/Busy"}
  /team:
    get:
      operationId: teamPage
      tags: [history]
      summary: The flakiest tests, their trend and cost, and the quarantine
      parameters:
        - {$ref: "#/components/parameters/Branch"}
        - {$ref: "#/components/parameters/Environment"}
        - {$ref: "#/components/parameters/Days"}
        - {name: sort, in: query, schema: {type: string, enum: [flakes, cost, status]}, description: "The order of the tests."}
      responses:
        "200":
          description: One page without scripts.
          content: {text/html: {}}
        "400": {$ref: "#/components/responses/Refusal"}
        "401": {$ref: "#/components/responses/Refusal"}
        "403": {$ref: "#/components/responses/Refusal"}
        "404": {$ref: "#/components/responses/Refusal"}
        "429": {$ref: "#/components/responses/Busy"}
        "500": {$ref: "#/components/responses/Refusal"}
        "503": {$ref: "#/components/responses/Busy"}
  /team/test:
    get:
      operationId: testPage
      tags: [history]
      summary: One test's failures
      parameters:
        - {name: id, in: query, required: true, schema: {type: string}, description: "The test's id."}
        - {name: case, in: query, schema: {type: string}, description: "Its parameter row or subtest."}
        - {name: variant, in: query, schema: {type: string}, description: "TestNG's test element."}
        - {name: module, in: query, schema: {type: string}, description: "Its module."}
        - {$ref: "#/components/parameters/Branch"}
        - {$ref: "#/components/parameters/Environment"}
        - {$ref: "#/components/parameters/Days"}
      responses:
        "200":
          description: One page without scripts.
          content: {text/html: {}}
        "400": {$ref: "#/components/responses/Refusal"}
        "401": {$ref: "#/components/responses/Refusal"}
        "403": {$ref: "#/components/responses/Refusal"}
        "404": {$ref: "#/components/responses/Refusal"}
        "429": {$ref: "#/components/responses/Busy"}
        "500": {$ref: "#/components/responses/Refusal"}
        "503": {$ref: "#/components/responses/Busy"}
  /healthz:
    get:
      operationId: health
      summary: Whether the process is alive
      responses:
        "200": {$ref: "#/components/responses/Healthy"}
  /readyz:
    get:
      operationId: readiness
      summary: Whether the service should get new requests
      responses:
        "200": {$ref: "#/components/responses/Healthy"}
        "503": {$ref: "#/components/responses/Busy"}
  /metrics:
    get:
      operationId: metrics
      summary: Prometheus metrics
      responses:
        "200":
          description: The text exposition format.
          content: {text/plain: {}}
  /openapi.json:
    get:
      operationId: openapi
      summary: This document
      responses:
        "200":
          description: OpenAPI 3.0.
          content: {application/json: {}}
  /:
    get:
      operationId: page
      summary: A page on which to paste a test
      responses:
        "200":
          description: One self-contained page.
          content: {text/html: {}}
components:
  parameters:
    Branch: {name: branch, in: query, schema: {type: string}, description: "A branch, or `*` for all. The default is the main one."}
    Environment: {name: environment, in: query, schema: {type: string}}
    Days: {name: days, in: query, schema: {type: integer}, description: Only the commits of the last days.}
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: Needed only if the service was started with a token.}
  responses:
    Healthy:
      description: All is well.
      content:
        application/json:
          schema:
            type: object
            required: [schema, status]
            properties:
              schema: {type: integer}
              status: {type: string, enum: [ok]}
    Refusal:
      description: The request was not served. The message names the cause.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    Busy:
      description: The service is full, out of time or stopping.
      headers:
        Retry-After: {required: true, schema: {type: integer}, description: Seconds.}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
  schemas:
    Request:
      type: object
      additionalProperties: false
      description: Needs 1 to 10,000 files and methods in all.
      properties:
        model: {type: string, description: "A model that the service offers, such as `symbolic` or `fused`. The default is its `--model`."}
        language: {type: string, description: "That of `methods`, and of files whose extension names none: `java` (the default), `kotlin`, `python`, `go`, `javascript` or `typescript`. Outside Java, such code is reported under a test file's name, such as `methods/test_0.py`."}
        files:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [path, content]
            properties:
              path: {type: string, minLength: 1, maxLength: 1024, description: "A distinct label, whose extension gives the language. It is never opened."}
              content: {type: string, description: "A source file, or bare tests."}
              context_only: {type: boolean, description: "Use the file to understand the others, and do not report its tests."}
        methods:
          type: array
          items: {type: string}
          description: Bare test methods. The first is reported with the file `methods/0`.
    Error:
      type: object
      required: [schema, error]
      properties:
        schema: {type: integer}
        error:
          type: object
          required: [code, message]
          properties:
            code:
              type: string
              enum: [invalid_request, unauthorized, not_found, method_not_allowed, slow_upload, too_large, unsupported_encoding, overloaded, internal, timeout, stopping,
                no_history, no_token, unknown_host, invalid_results, history_unavailable]
            message: {type: string}
    Scan:
      type: object
      required: [schema, model, summary, skipped, warnings, suppressions, findings, tests]
      properties:
        schema: {type: integer, enum: [1]}
        model: {$ref: "#/components/schemas/Model"}
        other_languages: {$ref: "#/components/schemas/Model"}
        fused:
          type: object
          description: Present if the service limits the encoder's time with `--budget`.
          required: [fallback]
          properties:
            fallback: {$ref: "#/components/schemas/Model"}
        summary:
          type: object
          required: [files, found, tests, at_risk, findings, disabled, suppressed, baselined]
          properties:
            files: {type: integer}
            found: {type: integer}
            tests: {type: integer}
            at_risk: {type: integer}
            findings: {type: integer, description: "Tests at risk that are neither disabled nor suppressed."}
            disabled: {type: integer}
            suppressed: {type: integer}
            baselined: {type: integer}
        skipped:
          type: array
          items:
            type: object
            required: [file, reason]
            properties:
              file: {type: string}
              reason: {type: string}
        warnings:
          type: array
          items:
            type: object
            required: [file, line, message]
            properties:
              file: {type: string}
              line: {type: integer}
              message: {type: string}
        suppressions:
          type: array
          items:
            type: object
            required: [file, line, reason, stale]
            properties:
              file: {type: string}
              line: {type: integer}
              reason: {type: string}
              stale: {type: boolean}
        findings:
          type: array
          description: The root causes that are not suppressed.
          items: {$ref: "#/components/schemas/Finding"}
        tests:
          type: array
          items: {$ref: "#/components/schemas/Test"}
    Finding:
      type: object
      description: A definite hazard, at the line to change.
      required: [rule, cause, file, line, message, fix, risk, tests]
      properties:
        rule: {type: string}
        cause: {$ref: "#/components/schemas/Cause"}
        file: {type: string}
        line: {type: integer, minimum: 1}
        message: {type: string}
        fix: {type: string}
        risk: {$ref: "#/components/schemas/Share"}
        tests: {type: array, items: {type: string}, description: "The ids of the tests that it puts at risk, riskiest first."}
    Exposure:
      type: object
      description: One test's part in the finding that has this rule, file and line.
      required: [rule, cause, file, line, anchor, at, message]
      properties:
        rule: {type: string}
        cause: {$ref: "#/components/schemas/Cause"}
        file: {type: string}
        line: {type: integer, minimum: 1}
        anchor: {type: string, description: A digest of that line's code.}
        at:
          type: object
          description: Where the hazard shows, which the message speaks of.
          required: [file, line]
          properties:
            file: {type: string}
            line: {type: integer}
        message: {type: string}
        path: {$ref: "#/components/schemas/Path"}
        state: {type: string}
        polluters: {type: array, items: {type: string}}
        suppressed: {type: string, description: The reason in a `neuroflake:ignore` comment at the line.}
    Cause: {type: string, enum: [async-wait, concurrency, time, unordered-collections, order-dependency]}
    Path:
      type: array
      description: The calls from the test to a place outside its body.
      items:
        type: object
        required: [call, file, line]
        properties:
          call: {type: string}
          file: {type: string}
          line: {type: integer}
    Model:
      type: object
      required: [name, encoder, checksum, base_rate, threshold]
      properties:
        name: {type: string}
        encoder: {type: string, description: Empty for a symbolic model.}
        checksum: {type: string}
        base_rate: {$ref: "#/components/schemas/Share"}
        threshold: {$ref: "#/components/schemas/Share"}
    Share: {type: number, minimum: 0, maximum: 1}
    Test:
      type: object
      required: [id, file, line, language, risk, class, cause, probabilities, evidence, model, context]
      properties:
        id: {type: string, description: "As in the runner's report, such as `package.Class#method`, or `#method` for a bare method."}
        file: {type: string}
        line: {type: integer, minimum: 1}
        language: {type: string, description: "In lower case, such as `java`."}
        risk: {$ref: "#/components/schemas/Share"}
        uncalibrated: {type: boolean, description: "The risk only ranks the test, and is no measured chance. Only a finding then puts the test at risk."}
        class: {type: string, enum: [async-wait, concurrency, time, unordered-collections, order-dependency, non-flaky]}
        cause: {$ref: "#/components/schemas/Cause"}
        probabilities:
          type: object
          required: [async-wait, concurrency, time, unordered-collections, order-dependency, non-flaky]
          properties:
            async-wait: {$ref: "#/components/schemas/Share"}
            concurrency: {$ref: "#/components/schemas/Share"}
            time: {$ref: "#/components/schemas/Share"}
            unordered-collections: {$ref: "#/components/schemas/Share"}
            order-dependency: {$ref: "#/components/schemas/Share"}
            non-flaky: {$ref: "#/components/schemas/Share"}
        evidence:
          type: array
          description: Strongest first.
          items: {$ref: "#/components/schemas/Evidence"}
        findings:
          type: array
          items: {$ref: "#/components/schemas/Exposure"}
        fix: {type: string}
        hazards: {type: array, items: {type: string}}
        model: {type: string, description: The name of the model that scored this test.}
        context: {type: string, enum: [method, class, project]}
        framework: {type: string}
        disabled: {type: boolean}
        parameterized: {type: boolean}
        suppressed: {type: string, description: The reason in a `neuroflake:ignore` comment.}
    Evidence:
      type: object
      required: [rule, file, line, end_line, message, weight]
      properties:
        rule: {type: string}
        file: {type: string}
        line: {type: integer}
        end_line: {type: integer}
        message: {type: string}
        weight: {type: number, description: What it adds to the log-odds of the risk.}
        path: {$ref: "#/components/schemas/Path"}
        state: {type: string, description: The shared state of an order dependency.}
        polluters: {type: array, items: {type: string}, description: Tests that change that state.}
