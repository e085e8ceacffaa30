CREATE TABLE "dependency_segments" (
	"first" bigint NOT NULL,
	"until" bigint PRIMARY KEY NOT NULL,
	"data" "bytea" NOT NULL,
	"mac" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "value_tokens" (
	"block" bigint NOT NULL,
	"level" text NOT NULL,
	"tokens" bigint[] NOT NULL,
	"holders" integer[] NOT NULL
);
--> statement-breakpoint
CREATE TABLE "events" (
	"index" bigint PRIMARY KEY NOT NULL,
	"seq" bigint NOT NULL,
	"stream" text NOT NULL,
	"hash" "bytea" NOT NULL,
	"seal" "bytea" NOT NULL,
	"leaf" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "head" (
	"single" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"origin" text NOT NULL,
	"size" bigint NOT NULL,
	"root" "bytea" NOT NULL,
	"mac" "bytea" NOT NULL,
	"key_check" "bytea" NOT NULL,
	CONSTRAINT "head_is_one_row" CHECK ("head"."single")
);
--> statement-breakpoint
CREATE TABLE "idempotency_keys" (
	"key" "bytea" PRIMARY KEY NOT NULL,
	"first" bigint NOT NULL,
	"count" integer NOT NULL,
	"request" "bytea" NOT NULL,
	"mac" "bytea" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "stream_snapshot" (
	"single" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"size" bigint NOT NULL,
	"heads" text NOT NULL,
	"mac" "bytea" NOT NULL,
	CONSTRAINT "stream_snapshot_is_one_row" CHECK ("stream_snapshot"."single")
);
--> statement-breakpoint
CREATE TABLE "texts" (
	"digest" text PRIMARY KEY NOT NULL,
	"text" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tree_nodes" (
	"level" smallint NOT NULL,
	"index" bigint NOT NULL,
	"hash" "bytea" NOT NULL,
	CONSTRAINT "tree_nodes_level_index_pk" PRIMARY KEY("level","index")
);
--> statement-breakpoint
CREATE TABLE "vault" (
	"first" bigint PRIMARY KEY NOT NULL,
	"count" integer NOT NULL,
	"ciphertext" "bytea" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "logins" (
	"name" "bytea" PRIMARY KEY NOT NULL,
	"sealed" "bytea" NOT NULL,
	"expires" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "event_links" (
	"subject" bigint NOT NULL,
	"type" text NOT NULL,
	"index" bigint NOT NULL,
	CONSTRAINT "event_links_subject_type_index_pk" PRIMARY KEY("subject","type","index")
);
--> statement-breakpoint
CREATE TABLE "run_tallies" (
	"run" text PRIMARY KEY NOT NULL,
	"opened" bigint NOT NULL,
	"closed" bigint,
	"events" integer NOT NULL,
	"calls" integer NOT NULL,
	"blocks" integer NOT NULL,
	"injections" integer NOT NULL,
	"bits" integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE "term_segments" (
	"first" bigint NOT NULL,
	"until" bigint PRIMARY KEY NOT NULL,
	"data" "bytea" NOT NULL,
	"mac" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "worker_position" (
	"single" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"version" text NOT NULL,
	"size" bigint NOT NULL,
	"state" text NOT NULL,
	"mac" text NOT NULL,
	CONSTRAINT "worker_position_is_one_row" CHECK ("worker_position"."single")
);
--> statement-breakpoint
CREATE TABLE "report_parts" (
	"report" bigint NOT NULL,
	"copy" text NOT NULL,
	"part" integer NOT NULL,
	"ciphertext" "bytea" NOT NULL,
	CONSTRAINT "report_parts_copy_part_pk" PRIMARY KEY("copy","part")
);
--> statement-breakpoint
CREATE TABLE "webhook_deliveries" (
	"event" bigint NOT NULL,
	"type" text NOT NULL,
	"state" text NOT NULL,
	"due" bigint NOT NULL,
	"attempts" integer DEFAULT 0 NOT NULL,
	"problem" text,
	CONSTRAINT "webhook_deliveries_event_type_pk" PRIMARY KEY("event","type")
);
--> statement-breakpoint
CREATE TABLE "webhook_position" (
	"single" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"position" bigint NOT NULL,
	CONSTRAINT "webhook_position_is_one_row" CHECK ("webhook_position"."single")
);
--> statement-breakpoint
CREATE INDEX "value_tokens_by_block" ON "value_tokens" USING btree ("block");--> statement-breakpoint
CREATE INDEX "value_tokens_by_token" ON "value_tokens" USING gin ("tokens") WITH (gin_pending_list_limit=256);--> statement-breakpoint
CREATE UNIQUE INDEX "events_stream_seq" ON "events" USING btree ("stream","seq");--> statement-breakpoint
CREATE INDEX "logins_expires" ON "logins" USING btree ("expires");--> statement-breakpoint
CREATE INDEX "webhook_deliveries_due" ON "webhook_deliveries" USING btree ("state","due");