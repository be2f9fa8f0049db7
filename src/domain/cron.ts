import { CronExpressionParser } from 'cron-parser';

/** The first time after `after` that a cron expression names. */
export const nextCronTime = (cron: string, timeZone: string, after: Date): Date =>
  CronExpressionParser.parse(cron, { tz: timeZone, currentDate: after }).next().toDate();

/** What is wrong with a cron expression, or null. */
export function cronFault(cron: string): string | null {
  // The parser would fill in missing fields, and make "3" mean every minute on Wednesdays.
  const fields = cron.split(' ').length;
  if (!cron.startsWith('@') && fields !== 5 && fields !== 6) return `it has ${fields} of the 5 fields`;
  // Each process would draw another value for it.
  if (/(^|[ ,])H/i.test(cron)) return 'H is not supported';
  try {
    nextCronTime(cron, 'UTC', new Date());
    return null;
  } catch (error) {
    return (error as Error).message;
  }
}
