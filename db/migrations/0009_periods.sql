CREATE TABLE "payment_segments" (
	"first" bigint NOT NULL,
	"until" bigint PRIMARY KEY NOT NULL,
	"data" "bytea" NOT NULL
);
--> statement-breakpoint
ALTER TABLE "dependency_segments" ADD COLUMN "summary" "bytea";--> statement-breakpoint
ALTER TABLE "dependency_segments" ADD COLUMN "summary_mac" text;--> statement-breakpoint
ALTER TABLE "term_segments" ADD COLUMN "summary" "bytea";--> statement-breakpoint
ALTER TABLE "term_segments" ADD COLUMN "summary_mac" text;