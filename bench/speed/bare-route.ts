// The baseline for status polls: Fastify and one prepared primary-key query, with no key, log or validation.
import Fastify from 'fastify';
import postgres from 'postgres';

const sql = postgres(process.argv[2] ?? '');
const app = Fastify();
app.get<{ Params: { id: string } }>('/v1/dreams/:id', async ({ params }) => {
  const [row] = await sql`select * from dreams where id = ${params.id}`;
  return row;
});
process.send?.(await app.listen({ host: '127.0.0.1', port: 0 }));
process.on('disconnect', () => process.exit());
