CREATE TABLE "tally_pages" (
	"path" text PRIMARY KEY NOT NULL,
	"ciphertext" "bytea" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "tally_root" (
	"single" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"size" bigint NOT NULL,
	"page" text,
	"mac" text NOT NULL,
	CONSTRAINT "tally_root_is_one_row" CHECK ("tally_root"."single")
);
