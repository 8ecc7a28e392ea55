import type { ScreenName } from '../../server/contract/screens.ts';
import { text } from '../../server/contract/text.ts';
import { ACCESS_HELP } from './access-topics.ts';
import { ALARM_HELP } from './alarm-topics.ts';
import { EQUIPMENT_HELP } from './equipment-topics.ts';
import { HEALTH_HELP } from './health-topics.ts';
import { INSIGHT_HELP } from './insight-topics.ts';
import { NOTIFICATION_HELP } from './notification-topics.ts';
import { PARAMETER_HELP } from './parameter-topics.ts';
import { forHolders, type Point } from './point.ts';
import { SYNC_HELP } from './sync-topics.ts';
import { UPDATE_HELP } from './update-topics.ts';
import { VIDEO_HELP } from './video-topics.ts';
import { WORK_HELP } from './work-topics.ts';

export const BASICS = [
  text(
    'Ctrl+K finds a screen, site, lock, key, gateway, person, customer or district from anywhere.',
    '按 Ctrl+K 可随时搜索页面、站点、电子锁、钥匙、网关、人员、客户或区域。',
  ),
  text(
    'Each screen that you open gets a tab, which keeps its search, filters and page.',
    '每个打开的页面都有一个标签页，会保留其搜索、筛选条件和页码。',
  ),
  text(
    'Click a row for its details, and a heading to sort. The address holds the filters, so it can be shared.',
    '点击行可查看详情，点击表头可排序。地址中包含筛选条件，可直接分享。',
  ),
  text(
    'Tick rows to export, edit or delete them together. The bar that appears can select all that match.',
    '勾选后可批量导出、编辑或删除；底部出现的操作栏可一键选择全部符合条件的数据。',
  ),
  text(
    'Import takes xlsx or CSV, and shows what it would do before it writes anything.',
    '导入支持 xlsx 和 CSV，写入前会先显示预览。',
  ),
  text(
    'Screens update by themselves. Times are in your browser’s time zone.',
    '页面会自动更新，时间按浏览器所在时区显示。',
  ),
  text(
    'You see only the sites and buttons that your role gives you. Your profile says which role that is.',
    '您只能看到角色授予的站点和按钮，可在个人资料中查看自己的角色。',
  ),
];

export const SCREEN_HELP: Record<ScreenName, Point[]> = {
  ...ACCESS_HELP,
  ...INSIGHT_HELP,
  ...WORK_HELP,
  ...VIDEO_HELP,
  ...UPDATE_HELP,
  ...SYNC_HELP,
  ...HEALTH_HELP,
  ...ALARM_HELP,
  ...EQUIPMENT_HELP,
  Alarm_setting: PARAMETER_HELP,
  ...NOTIFICATION_HELP,
  site_administration: [
    forHolders(
      'sites:create',
      'Add a site, then add its locks under Locks.',
      '请先新增站点，再到电子锁管理中为它添加电子锁。',
    ),
    text(
      'A site’s district and customer decide who can see it.',
      '站点所属的区域和客户决定了谁能看到它。',
    ),
  ],
  Electronic_lock_management: [
    forHolders(
      'locks:create',
      'A new lock’s secret is shown once. If it is lost, issue another from the lock’s details.',
      '新增电子锁的密钥只显示一次，遗失后可在详情中重置。',
    ),
    text(
      'A lock counts as offline only once it is in service. Tick locks to print their QR labels.',
      '电子锁投用后才会计入离线统计。勾选电子锁可打印二维码标签。',
    ),
    text(
      'A Nuki, Zigbee2MQTT or other MQTT lock is added with its dialect. Its form and details list what it cannot do.',
      'Nuki、Zigbee2MQTT 等第三方锁请在新增时选择接入协议，表单和详情中会列出其功能限制。',
    ),
    text(
      'Replacing, retiring or deleting a lock keeps its records.',
      '更换、报废或删除电子锁都不会删除它的记录。',
    ),
  ],
  base_station: [
    text(
      'A site shows the worst state of its locks in service, and a cluster the worst of its sites. Click the legend to see one status.',
      '站点显示其已投用电子锁中最差的状态，聚合点显示其中最差的站点。点击图例可只看一种状态。',
    ),
    text(
      'Without a map file or a tile address, which are set under System configuration, only coastlines are drawn.',
      '未在系统配置中上传地图文件或设置瓦片地址时，底图只显示海岸线。',
    ),
  ],
  View_details: [
    text(
      'Everything about one site. A site’s name leads here from any list.',
      '汇总一个站点的全部信息，在任何列表中点击站点名称即可进入。',
    ),
  ],
  Collection_management: [
    text(
      'The sites that you have starred. Nobody else sees your choice.',
      '您加了星标的站点，仅自己可见。',
    ),
  ],
  Cabinet_management: [
    text(
      'A cabinet stands at a site. Choose it on each lock that is fitted to it.',
      '机柜隶属于站点，请在其电子锁上选择所属机柜。',
    ),
  ],
  commissioning: [
    forHolders(
      'locks:commission',
      'At the door, scan the lock’s label with a phone: confirm the site, take position and photo, test it, and submit.',
      '在现场用手机扫描电子锁标签：确认站点、采集位置、拍照、测试开关锁，然后提交。',
    ),
    forHolders(
      'locks:accept',
      'Look over the photo and the distance from the site, then accept or send back. A site is running once all its locks are accepted.',
      '请核对照片和距站点的距离，再验收或退回。站点的电子锁全部验收后，站点自动转为运行中。',
    ),
    text('Click a count to see the locks behind it.', '点击数字可查看对应的电子锁。'),
  ],
  Manifestmanagement: [
    text(
      'A manifest is one shipment of locks. Add them in its details, or name its batch in the file that imports them.',
      '一张发货单对应一批电子锁，可在详情中添加，也可在导入电子锁时填写批次。',
    ),
  ],
  Limit_set: [
    text(
      'Boundaries are drawn on the map or imported from GeoJSON. They do not move sites between districts.',
      '区域边界可在地图上绘制或从 GeoJSON 导入，它不会改变站点所属的区域。',
    ),
    text(
      'Districts group sites and people. Use + on a row to add one below it.',
      '区域用于对站点和人员分组，点击行内的 + 可新增下级区域。',
    ),
    text(
      'Moving a district changes at once what its parents’ people can see.',
      '调整区域的上级后，相关人员的可见范围会立即变化。',
    ),
  ],
  Client_management: [
    text(
      'To give a tenant access: add the customer, choose it on its sites, then add an account with the Customer role.',
      '为租户开通访问：先新增客户，在其站点中选择该客户，再新增一个“客户”角色的账号。',
    ),
  ],
  account_management: [
    text(
      'The role says what an account may do. Its scope says where, and an associated customer or authorised sites narrow that. A district limits only a role whose scope is a district.',
      '角色决定账号能做什么及其数据范围；关联客户和授权站点会进一步缩小范围。区域仅对按区域划分范围的角色起限制作用。',
    ),
    text(
      'Disabling an account, resetting its password or suspending its company signs it out at once.',
      '停用账号、重置密码或冻结所属单位后，该账号会立即退出登录。',
    ),
    forHolders(
      'accounts:erase',
      'For a leaver, use “Erase personal data” in the details. Their records stay, under a number.',
      '人员离职后，可在详情中“清除个人数据”，其记录会以编号形式保留。',
    ),
    forHolders(
      'api-tokens:create',
      'Give a program an API token, not a person’s password.',
      '对接其他系统时请使用 API 令牌，不要使用个人密码。',
    ),
  ],
  User_Audit: [
    text(
      'Anyone can apply, so check who they are, by phone, before you approve.',
      '任何人都可以提交申请，通过前请先电话核实身份。',
    ),
    text(
      'Approval creates the account with the role that you choose. Deleting an application erases it.',
      '通过后将按所选角色创建账号；删除申请会同时清除其中的个人数据。',
    ),
  ],
  role_management: [
    forHolders(
      'roles:edit',
      'Tick the menus and buttons that the role has. A change reaches its people at once.',
      '勾选角色拥有的菜单和按钮，修改会立即对该角色的人员生效。',
    ),
    text(
      '“This district” scopes use each account’s district; “Custom, by site” its authorised sites; “Self only” the sites that it added and what it did itself.',
      '“本区域”按账号所属区域；“自定义站点”按账号的授权站点；“仅本人”限于本人创建的站点和本人的操作。',
    ),
    text(
      'Only a managing role can manage accounts, and nobody can grant more than they hold.',
      '只有管理角色可以管理账号，且任何人都不能授予自己没有的权限。',
    ),
  ],
  menu_management: [
    text(
      'Catalogs group menus, a menu opens a screen, and a button carries a permission mark.',
      '目录用于分组，菜单对应页面，按钮对应权限标识。',
    ),
    forHolders(
      'menus:edit',
      'Built-in entries can be renamed, moved, sorted and hidden. Add a menu for a screen with filters set, then tick it in a role.',
      '内置菜单可改名、移动、排序和隐藏。也可新增带筛选条件的菜单，再在角色中勾选。',
    ),
    text(
      'Hiding a menu takes no permission away. To do that, untick it in the role.',
      '隐藏菜单不会收回权限；如需收回，请在角色中取消勾选。',
    ),
  ],
  operation_log: [
    text(
      'Every change, sign-in and refusal is here. Click an entry for the values before and after.',
      '所有修改、登录和被拒绝的操作都记录在此，点击可查看修改前后的值。',
    ),
    text('Nobody can edit or delete an entry.', '任何人都不能修改或删除日志。'),
  ],
  dictionary_management: [
    text(
      'Dictionaries fill pickers, such as the door-open reason and the FSU brand. Click a count of entries to edit them.',
      '字典为开门原因、FSU 品牌等选择框提供选项，点击数据项数量即可编辑。',
    ),
  ],
  data_dictionary: [
    text(
      'Records store an entry’s key value and show its label. A deleted entry is no longer offered, and old records keep its label.',
      '记录中保存键值、显示标签。删除的数据项不再可选，历史记录仍显示其标签。',
    ),
  ],
  system_configuration: [
    text(
      'The mail domain is the address at which people reach this appliance. Mailed links lead there.',
      '邮件域名是用户访问本系统的地址，邮件中的链接都指向它。',
    ),
    text(
      'The country decides how phone and ID numbers are checked. New sites get the time zone.',
      '国家或地区决定电话和证件号码的校验规则；新增站点默认使用此处的时区。',
    ),
  ],
  Email_configuration: [
    text(
      'Mail carries reset links, activation links and the answers to registrations. Save, then send a test.',
      '邮件用于发送重置链接、激活链接和注册审核结果。请先保存，再发送测试邮件。',
    ),
    text(
      'Many providers want an app password or authorisation code, not the mailbox’s own password.',
      '许多邮箱服务商要求使用授权码，而不是邮箱登录密码。',
    ),
  ],
  device_diagnostics: [
    text(
      'It lists what locks sent that could not be used, and event numbers that have not arrived.',
      '此处列出电子锁发来的异常报文，以及尚未收到的事件序号。',
    ),
  ],
};
