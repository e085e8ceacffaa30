CREATE TABLE "subject_index" (
	"segment" bigint NOT NULL,
	"bucket" integer NOT NULL,
	"data" "bytea" NOT NULL,
	CONSTRAINT "subject_index_segment_bucket_pk" PRIMARY KEY("segment","bucket")
);
