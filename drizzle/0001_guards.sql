-- Written by hand: drizzle-kit describes neither rows nor triggers.

INSERT INTO workspaces (id, name) VALUES ('wrkspc_default', 'default');
--> statement-breakpoint

CREATE FUNCTION refuse_sealed(store_ids text[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  sealed text;
BEGIN
  -- When a whole store is deleted its row is gone before the cascade gets here, so the cascade passes.
  SELECT id INTO sealed FROM stores WHERE id = ANY (store_ids) AND sealed_at IS NOT NULL LIMIT 1;
  IF FOUND THEN
    RAISE EXCEPTION 'memory store % is sealed', sealed USING ERRCODE = 'integrity_constraint_violation';
  END IF;
END $$;
--> statement-breakpoint

-- These run once a statement, not once a row, so that publishing 10,000 memories costs one check.
CREATE FUNCTION guard_sealed_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP IN ('INSERT', 'UPDATE') THEN
    PERFORM refuse_sealed(ARRAY(SELECT DISTINCT store_id FROM new_rows));
  END IF;
  IF TG_OP IN ('UPDATE', 'DELETE') THEN
    PERFORM refuse_sealed(ARRAY(SELECT DISTINCT store_id FROM old_rows));
  END IF;
  IF TG_OP = 'TRUNCATE' THEN
    PERFORM refuse_sealed(ARRAY(SELECT id FROM stores));
  END IF;
  RETURN NULL;
END $$;
--> statement-breakpoint
CREATE TRIGGER sealed_insert AFTER INSERT ON memories REFERENCING NEW TABLE AS new_rows
  FOR EACH STATEMENT EXECUTE FUNCTION guard_sealed_rows();
--> statement-breakpoint
CREATE TRIGGER sealed_update AFTER UPDATE ON memories REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
  FOR EACH STATEMENT EXECUTE FUNCTION guard_sealed_rows();
--> statement-breakpoint
CREATE TRIGGER sealed_delete AFTER DELETE ON memories REFERENCING OLD TABLE AS old_rows
  FOR EACH STATEMENT EXECUTE FUNCTION guard_sealed_rows();
--> statement-breakpoint
CREATE TRIGGER sealed_truncate BEFORE TRUNCATE ON memories
  FOR EACH STATEMENT EXECUTE FUNCTION guard_sealed_rows();
--> statement-breakpoint
CREATE TRIGGER sealed_insert AFTER INSERT ON memory_versions REFERENCING NEW TABLE AS new_rows
  FOR EACH STATEMENT EXECUTE FUNCTION guard_sealed_rows();
--> statement-breakpoint
CREATE TRIGGER sealed_delete AFTER DELETE ON memory_versions REFERENCING OLD TABLE AS old_rows
  FOR EACH STATEMENT EXECUTE FUNCTION guard_sealed_rows();
--> statement-breakpoint
CREATE TRIGGER sealed_truncate BEFORE TRUNCATE ON memory_versions
  FOR EACH STATEMENT EXECUTE FUNCTION guard_sealed_rows();
--> statement-breakpoint
CREATE TRIGGER sealed_truncate BEFORE TRUNCATE ON contents
  FOR EACH STATEMENT EXECUTE FUNCTION guard_sealed_rows();
--> statement-breakpoint

-- The one write that a sealed store takes: redacting a version that is not the current one of a memory.
CREATE FUNCTION guard_sealed_version() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.redacted_at IS NULL OR NEW.content_sha256 IS NOT NULL OR NEW.path IS NOT NULL
    OR (NEW.id, NEW.store_id, NEW.memory_id, NEW.operation, NEW.created_by, NEW.created_at)
      IS DISTINCT FROM (OLD.id, OLD.store_id, OLD.memory_id, OLD.operation, OLD.created_by, OLD.created_at)
    OR EXISTS (SELECT FROM memories WHERE id = OLD.memory_id AND version_id = OLD.id)
  THEN
    PERFORM refuse_sealed(ARRAY[OLD.store_id, NEW.store_id]);
  END IF;
  RETURN NEW;
END $$;
--> statement-breakpoint
CREATE TRIGGER sealed_update BEFORE UPDATE ON memory_versions
  FOR EACH ROW EXECUTE FUNCTION guard_sealed_version();
--> statement-breakpoint

CREATE FUNCTION guard_seal() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM refuse_sealed(ARRAY[OLD.id]);
  RETURN NEW;
END $$;
--> statement-breakpoint
CREATE TRIGGER sealed_for_good BEFORE UPDATE ON stores
  FOR EACH ROW WHEN (OLD.sealed_at IS NOT NULL AND NEW.sealed_at IS DISTINCT FROM OLD.sealed_at)
  EXECUTE FUNCTION guard_seal();
--> statement-breakpoint

-- Stores share texts by hash, so altering or removing one would reach into every sealed store that holds it.
CREATE FUNCTION guard_content() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'UPDATE' THEN
    RAISE EXCEPTION 'stored content cannot be altered, since a sealed store may hold it'
      USING ERRCODE = 'integrity_constraint_violation';
  END IF;
  PERFORM refuse_sealed(ARRAY(
    SELECT store_id FROM memory_versions WHERE workspace_id = OLD.workspace_id AND content_sha256 = OLD.sha256
  ));
  RETURN OLD;
END $$;
--> statement-breakpoint
CREATE TRIGGER sealed_update BEFORE UPDATE ON contents
  FOR EACH ROW WHEN ((OLD.workspace_id, OLD.sha256, OLD.text) IS DISTINCT FROM (NEW.workspace_id, NEW.sha256, NEW.text))
  EXECUTE FUNCTION guard_content();
--> statement-breakpoint
CREATE TRIGGER sealed_delete BEFORE DELETE ON contents
  FOR EACH ROW EXECUTE FUNCTION guard_content();
