CREATE TABLE "api_keys" (
	"id" text COLLATE "C" PRIMARY KEY NOT NULL,
	"workspace_id" text COLLATE "C" NOT NULL,
	"name" text NOT NULL,
	"secret_sha256" text NOT NULL,
	"scopes" jsonb NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"revoked_at" timestamp (3) with time zone,
	CONSTRAINT "api_keys_secretSha256_unique" UNIQUE("secret_sha256")
);
--> statement-breakpoint
CREATE TABLE "idempotency_keys" (
	"workspace_id" text COLLATE "C" NOT NULL,
	"key" text NOT NULL,
	"request_sha256" text NOT NULL,
	"request_id" text,
	"subject_id" text COLLATE "C",
	"response" jsonb,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "idempotency_keys_workspace_id_key_pk" PRIMARY KEY("workspace_id","key")
);
--> statement-breakpoint
CREATE TABLE "workspaces" (
	"id" text COLLATE "C" PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "workspaces_name_unique" UNIQUE("name")
);
--> statement-breakpoint
CREATE TABLE "dream_changes" (
	"workspace_id" text COLLATE "C" NOT NULL,
	"dream_id" text COLLATE "C" NOT NULL,
	"seq" integer NOT NULL,
	"id" text COLLATE "C" NOT NULL,
	"kind" text NOT NULL,
	"status" text NOT NULL,
	"origin" text NOT NULL,
	"reason" text NOT NULL,
	"rule" text,
	"before" jsonb NOT NULL,
	"after" jsonb,
	"evidence" jsonb NOT NULL,
	"when" jsonb,
	"signature" text NOT NULL,
	"sources" jsonb NOT NULL,
	"promoted" boolean DEFAULT false NOT NULL,
	"review" jsonb,
	CONSTRAINT "dream_changes_dream_id_seq_pk" PRIMARY KEY("dream_id","seq")
);
--> statement-breakpoint
CREATE TABLE "dream_memories" (
	"workspace_id" text COLLATE "C" NOT NULL,
	"dream_id" text COLLATE "C" NOT NULL,
	"version_id" text COLLATE "C" NOT NULL,
	"metadata" jsonb NOT NULL,
	CONSTRAINT "dream_memories_dream_id_version_id_pk" PRIMARY KEY("dream_id","version_id")
);
--> statement-breakpoint
CREATE TABLE "dream_sessions" (
	"workspace_id" text COLLATE "C" NOT NULL,
	"dream_id" text COLLATE "C" NOT NULL,
	"session_id" text COLLATE "C" NOT NULL,
	"last_seq" integer NOT NULL,
	"event_bytes" bigint NOT NULL,
	CONSTRAINT "dream_sessions_dream_id_session_id_pk" PRIMARY KEY("dream_id","session_id")
);
--> statement-breakpoint
CREATE TABLE "dream_writes" (
	"workspace_id" text COLLATE "C" NOT NULL,
	"dream_id" text COLLATE "C" NOT NULL,
	"round" integer NOT NULL,
	"memory_id" text COLLATE "C" NOT NULL,
	"path" text COLLATE "C" NOT NULL,
	"before_version_id" text COLLATE "C",
	"after_version_id" text COLLATE "C",
	"metadata" jsonb NOT NULL,
	CONSTRAINT "dream_writes_dream_id_round_memory_id_pk" PRIMARY KEY("dream_id","round","memory_id")
);
--> statement-breakpoint
CREATE TABLE "dreams" (
	"id" text COLLATE "C" PRIMARY KEY NOT NULL,
	"workspace_id" text COLLATE "C" NOT NULL,
	"store_id" text COLLATE "C" NOT NULL,
	"session_id" text COLLATE "C" NOT NULL,
	"inputs" jsonb NOT NULL,
	"model" text NOT NULL,
	"instructions" text,
	"output_behavior" text NOT NULL,
	"budget_tokens" bigint,
	"status" text DEFAULT 'pending' NOT NULL,
	"error" jsonb,
	"usage" jsonb DEFAULT '{"input_tokens":0,"output_tokens":0,"cache_creation_input_tokens":0,"cache_read_input_tokens":0}'::jsonb NOT NULL,
	"progress" jsonb,
	"summary" jsonb,
	"warnings" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"review" text,
	"sealed_store_id" text COLLATE "C",
	"output_store_id" text COLLATE "C",
	"lease_token" text,
	"lease_expires_at" timestamp (3) with time zone,
	"tries" integer DEFAULT 0 NOT NULL,
	"created_by" jsonb NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"started_at" timestamp (3) with time zone,
	"ended_at" timestamp (3) with time zone,
	"archived_at" timestamp (3) with time zone
);
--> statement-breakpoint
CREATE TABLE "model_results" (
	"workspace_id" text COLLATE "C" NOT NULL,
	"key" text COLLATE "C" NOT NULL,
	"session_id" text COLLATE "C",
	"value" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "model_results_workspace_id_key_pk" PRIMARY KEY("workspace_id","key")
);
--> statement-breakpoint
CREATE TABLE "marks" (
	"workspace_id" text COLLATE "C" NOT NULL,
	"store_id" text COLLATE "C" NOT NULL,
	"kind" text NOT NULL,
	"key" text COLLATE "C" NOT NULL,
	"session_id" text COLLATE "C",
	"dream_id" text COLLATE "C" NOT NULL,
	"data" jsonb,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "marks_store_id_kind_key_pk" PRIMARY KEY("store_id","kind","key")
);
--> statement-breakpoint
CREATE TABLE "scheduled_dreams" (
	"workspace_id" text COLLATE "C" NOT NULL,
	"schedule_id" text COLLATE "C" NOT NULL,
	"dream_id" text COLLATE "C" NOT NULL,
	CONSTRAINT "scheduled_dreams_schedule_id_dream_id_pk" PRIMARY KEY("schedule_id","dream_id")
);
--> statement-breakpoint
CREATE TABLE "dream_schedules" (
	"id" text COLLATE "C" PRIMARY KEY NOT NULL,
	"workspace_id" text COLLATE "C" NOT NULL,
	"store_id" text COLLATE "C" NOT NULL,
	"cron" text NOT NULL,
	"time_zone" text NOT NULL,
	"session_filter" jsonb NOT NULL,
	"min_sessions" integer NOT NULL,
	"model" text,
	"instructions" text,
	"auto_promote" boolean NOT NULL,
	"next_run_at" timestamp (3) with time zone,
	"last_run" jsonb,
	"last_dream_id" text COLLATE "C",
	"runs_as" jsonb NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "events" (
	"workspace_id" text COLLATE "C" NOT NULL,
	"session_id" text COLLATE "C" NOT NULL,
	"seq" integer NOT NULL,
	"id" text COLLATE "C" NOT NULL,
	"type" text NOT NULL,
	"processed_at" timestamp (3) with time zone,
	"body" jsonb NOT NULL,
	"bytes" integer DEFAULT 0 NOT NULL,
	CONSTRAINT "events_session_id_seq_pk" PRIMARY KEY("session_id","seq")
);
--> statement-breakpoint
CREATE TABLE "sessions" (
	"id" text COLLATE "C" PRIMARY KEY NOT NULL,
	"workspace_id" text COLLATE "C" NOT NULL,
	"title" text,
	"status" text DEFAULT 'idle' NOT NULL,
	"time_zone" text DEFAULT 'UTC' NOT NULL,
	"trust" text DEFAULT 'trusted' NOT NULL,
	"metadata" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"resources" jsonb DEFAULT '[]'::jsonb NOT NULL,
	"setup" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"import_key" text COLLATE "C",
	"dream_id" text COLLATE "C",
	"last_seq" integer DEFAULT 0 NOT NULL,
	"event_bytes" bigint DEFAULT 0 NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"archived_at" timestamp (3) with time zone
);
--> statement-breakpoint
CREATE TABLE "contents" (
	"workspace_id" text COLLATE "C" NOT NULL,
	"sha256" text COLLATE "C" NOT NULL,
	"text" text NOT NULL,
	CONSTRAINT "contents_workspace_id_sha256_pk" PRIMARY KEY("workspace_id","sha256")
);
--> statement-breakpoint
CREATE TABLE "memories" (
	"id" text COLLATE "C" PRIMARY KEY NOT NULL,
	"workspace_id" text COLLATE "C" NOT NULL,
	"store_id" text COLLATE "C" NOT NULL,
	"path" text COLLATE "C" NOT NULL,
	"version_id" text COLLATE "C" NOT NULL,
	"content_sha256" text COLLATE "C" NOT NULL,
	"content_bytes" integer NOT NULL,
	"metadata" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "stores" (
	"id" text COLLATE "C" PRIMARY KEY NOT NULL,
	"workspace_id" text COLLATE "C" NOT NULL,
	"name" text NOT NULL,
	"description" text DEFAULT '' NOT NULL,
	"metadata" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"revision" integer DEFAULT 0 NOT NULL,
	"memory_count" integer DEFAULT 0 NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"archived_at" timestamp (3) with time zone,
	"sealed_at" timestamp (3) with time zone
);
--> statement-breakpoint
CREATE TABLE "memory_versions" (
	"id" text COLLATE "C" PRIMARY KEY NOT NULL,
	"workspace_id" text COLLATE "C" NOT NULL,
	"store_id" text COLLATE "C" NOT NULL,
	"memory_id" text COLLATE "C" NOT NULL,
	"operation" text NOT NULL,
	"path" text COLLATE "C",
	"content_sha256" text COLLATE "C",
	"content_bytes" integer,
	"written_at" text,
	"modified_at" text,
	"provenance" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"created_by" jsonb NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"redacted_by" jsonb,
	"redacted_at" timestamp (3) with time zone
);
--> statement-breakpoint
ALTER TABLE "api_keys" ADD CONSTRAINT "api_keys_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "idempotency_keys" ADD CONSTRAINT "idempotency_keys_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dream_changes" ADD CONSTRAINT "dream_changes_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dream_changes" ADD CONSTRAINT "dream_changes_dream_id_dreams_id_fk" FOREIGN KEY ("dream_id") REFERENCES "public"."dreams"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dream_memories" ADD CONSTRAINT "dream_memories_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dream_memories" ADD CONSTRAINT "dream_memories_dream_id_dreams_id_fk" FOREIGN KEY ("dream_id") REFERENCES "public"."dreams"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dream_sessions" ADD CONSTRAINT "dream_sessions_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dream_sessions" ADD CONSTRAINT "dream_sessions_dream_id_dreams_id_fk" FOREIGN KEY ("dream_id") REFERENCES "public"."dreams"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dream_writes" ADD CONSTRAINT "dream_writes_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dream_writes" ADD CONSTRAINT "dream_writes_dream_id_dreams_id_fk" FOREIGN KEY ("dream_id") REFERENCES "public"."dreams"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dreams" ADD CONSTRAINT "dreams_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "model_results" ADD CONSTRAINT "model_results_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "model_results" ADD CONSTRAINT "model_results_session_id_sessions_id_fk" FOREIGN KEY ("session_id") REFERENCES "public"."sessions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "marks" ADD CONSTRAINT "marks_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "marks" ADD CONSTRAINT "marks_store_id_stores_id_fk" FOREIGN KEY ("store_id") REFERENCES "public"."stores"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "marks" ADD CONSTRAINT "marks_session_id_sessions_id_fk" FOREIGN KEY ("session_id") REFERENCES "public"."sessions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "scheduled_dreams" ADD CONSTRAINT "scheduled_dreams_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "scheduled_dreams" ADD CONSTRAINT "scheduled_dreams_schedule_id_dream_schedules_id_fk" FOREIGN KEY ("schedule_id") REFERENCES "public"."dream_schedules"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "scheduled_dreams" ADD CONSTRAINT "scheduled_dreams_dream_id_dreams_id_fk" FOREIGN KEY ("dream_id") REFERENCES "public"."dreams"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dream_schedules" ADD CONSTRAINT "dream_schedules_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "dream_schedules" ADD CONSTRAINT "dream_schedules_store_id_stores_id_fk" FOREIGN KEY ("store_id") REFERENCES "public"."stores"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "events" ADD CONSTRAINT "events_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "events" ADD CONSTRAINT "events_session_id_sessions_id_fk" FOREIGN KEY ("session_id") REFERENCES "public"."sessions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "contents" ADD CONSTRAINT "contents_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "memories" ADD CONSTRAINT "memories_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "memories" ADD CONSTRAINT "memories_store_id_stores_id_fk" FOREIGN KEY ("store_id") REFERENCES "public"."stores"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "stores" ADD CONSTRAINT "stores_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "memory_versions" ADD CONSTRAINT "memory_versions_workspace_id_workspaces_id_fk" FOREIGN KEY ("workspace_id") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "memory_versions" ADD CONSTRAINT "memory_versions_store_id_stores_id_fk" FOREIGN KEY ("store_id") REFERENCES "public"."stores"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "idempotency_keys_subject_id_index" ON "idempotency_keys" USING btree ("subject_id");--> statement-breakpoint
CREATE INDEX "dream_changes_id_index" ON "dream_changes" USING btree ("id");--> statement-breakpoint
CREATE INDEX "dream_changes_sources_index" ON "dream_changes" USING gin ("sources");--> statement-breakpoint
CREATE INDEX "dream_sessions_session_id_index" ON "dream_sessions" USING btree ("session_id");--> statement-breakpoint
CREATE INDEX "dream_writes_after_version_id_index" ON "dream_writes" USING btree ("after_version_id");--> statement-breakpoint
CREATE INDEX "dreams_workspace_id_created_at_id_index" ON "dreams" USING btree ("workspace_id","created_at","id");--> statement-breakpoint
CREATE INDEX "dreams_store_id_index" ON "dreams" USING btree ("store_id");--> statement-breakpoint
CREATE INDEX "dreams_sealed_store_id_index" ON "dreams" USING btree ("sealed_store_id");--> statement-breakpoint
CREATE INDEX "dreams_open_index" ON "dreams" USING btree ("workspace_id") WHERE ended_at is null;--> statement-breakpoint
CREATE UNIQUE INDEX "dreams_one_writer_index" ON "dreams" USING btree ("store_id") WHERE ended_at is null and output_behavior = 'update_existing';--> statement-breakpoint
CREATE INDEX "model_results_session_id_workspace_id_index" ON "model_results" USING btree ("session_id","workspace_id");--> statement-breakpoint
CREATE INDEX "model_results_created_at_index" ON "model_results" USING btree ("created_at");--> statement-breakpoint
CREATE INDEX "marks_session_id_index" ON "marks" USING btree ("session_id");--> statement-breakpoint
CREATE INDEX "dream_schedules_workspace_id_created_at_id_index" ON "dream_schedules" USING btree ("workspace_id","created_at","id");--> statement-breakpoint
CREATE INDEX "dream_schedules_store_id_index" ON "dream_schedules" USING btree ("store_id");--> statement-breakpoint
CREATE UNIQUE INDEX "events_session_id_id_index" ON "events" USING btree ("session_id","id");--> statement-breakpoint
CREATE INDEX "sessions_workspace_id_created_at_id_index" ON "sessions" USING btree ("workspace_id","created_at","id");--> statement-breakpoint
CREATE UNIQUE INDEX "sessions_workspace_id_import_key_index" ON "sessions" USING btree ("workspace_id","import_key");--> statement-breakpoint
CREATE UNIQUE INDEX "memories_store_id_path_index" ON "memories" USING btree ("store_id","path");--> statement-breakpoint
CREATE INDEX "memories_store_id_content_sha256_index" ON "memories" USING btree ("store_id","content_sha256");--> statement-breakpoint
CREATE INDEX "stores_workspace_id_created_at_id_index" ON "stores" USING btree ("workspace_id","created_at","id");--> statement-breakpoint
CREATE INDEX "memory_versions_store_id_created_at_id_index" ON "memory_versions" USING btree ("store_id","created_at","id");--> statement-breakpoint
CREATE INDEX "memory_versions_memory_id_index" ON "memory_versions" USING btree ("memory_id");--> statement-breakpoint
CREATE INDEX "memory_versions_workspace_id_content_sha256_index" ON "memory_versions" USING btree ("workspace_id","content_sha256");